// Runs a SPIR-V compute shader on arguments.bin, 16 floats to a result, and writes results.bin.
// It exits with 77 if no Vulkan device has 16-bit floats. Exiting releases everything.
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { NO_DEVICE = 77, MAX_DEVICES = 16, BINDINGS = 2, ARGUMENTS = 16, GROUP_SIZE = 64 };

typedef struct {
    VkPhysicalDevice physical;
    VkDevice device;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorSet set;
} Job;

static void check(VkResult result)
{
    if (result != VK_SUCCESS)
        g_error("Vulkan error %d", result);
}

static void open_device(Job *job)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
    VkInstance instance;
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkCreateInstance(&instance_info, NULL, &instance) < 0 ||
        vkEnumeratePhysicalDevices(instance, &count, devices) < 0)
        exit(NO_DEVICE);

    VkPhysicalDeviceVulkan12Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .shaderFloat16 = VK_TRUE};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features,
                               .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    for (uint32_t i = 0; i < count; i++) {
        job->physical = devices[i];
        if (vkCreateDevice(devices[i], &info, NULL, &job->device) == VK_SUCCESS)
            return;
    }
    exit(NO_DEVICE);
}

static void make_pipeline(Job *job, const void *code, size_t size)
{
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = BINDINGS, .pBindings = bindings};
    check(vkCreateDescriptorSetLayout(job->device, &set, NULL, &job->set_layout));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &job->set_layout};
    check(vkCreatePipelineLayout(job->device, &layout, NULL, &job->layout));

    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = size, .pCode = code};
    VkComputePipelineCreateInfo pipeline = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"},
        .layout = job->layout};
    check(vkCreateShaderModule(job->device, &module, NULL, &pipeline.stage.module));
    check(
        vkCreateComputePipelines(job->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &job->pipeline));
}

static void make_set(Job *job)
{
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BINDINGS};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = 1, .pPoolSizes = &size};
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorSetCount = 1, .pSetLayouts = &job->set_layout};
    check(vkCreateDescriptorPool(job->device, &pool, NULL, &set.descriptorPool));
    check(vkAllocateDescriptorSets(job->device, &set, &job->set));
}

// A buffer at this binding, mapped for reading and writing.
static void *bind_buffer(const Job *job, uint32_t binding, size_t size)
{
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
    check(vkCreateBuffer(job->device, &info, NULL, &buffer.buffer));

    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offers;
    vkGetBufferMemoryRequirements(job->device, buffer.buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(job->physical, &offers);
    uint32_t type = 0; // Vulkan promises that there is one
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(offers.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        type++;
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       type};
    VkDeviceMemory memory;
    void *mapped;
    check(vkAllocateMemory(job->device, &allocation, NULL, &memory));
    check(vkBindBufferMemory(job->device, buffer.buffer, memory, 0));
    check(vkMapMemory(job->device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));

    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = job->set,
                                  .dstBinding = binding,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(job->device, 1, &write, 0, NULL);
    return mapped;
}

static void dispatch(const Job *job, uint32_t groups)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = 0};
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandBufferCount = 1};
    VkCommandBuffer commands;
    check(vkCreateCommandPool(job->device, &pool, NULL, &allocation.commandPool));
    check(vkAllocateCommandBuffers(job->device, &allocation, &commands));

    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    check(vkBeginCommandBuffer(commands, &begin));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->layout, 0, 1, &job->set,
                            0, NULL);
    vkCmdDispatch(commands, groups, 1, 1);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    check(vkEndCommandBuffer(commands));

    VkQueue queue;
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    vkGetDeviceQueue(job->device, 0, 0, &queue);
    check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
}

int main(int argc, char **argv)
{
    g_autofree char *code = NULL;
    g_autofree char *arguments = NULL;
    size_t code_size = 0, arguments_size = 0;
    if (argc != 2 || !g_file_get_contents(argv[1], &code, &code_size, NULL) ||
        !g_file_get_contents("arguments.bin", &arguments, &arguments_size, NULL))
        return EXIT_FAILURE;

    Job job = {0};
    open_device(&job);
    make_pipeline(&job, code, code_size);
    make_set(&job);
    size_t size = arguments_size / ARGUMENTS;
    memcpy(bind_buffer(&job, 0, arguments_size), arguments, arguments_size);
    const char *results = bind_buffer(&job, 1, size);
    dispatch(&job, size / sizeof(float) / GROUP_SIZE);
    return g_file_set_contents("results.bin", results, (gssize)size, NULL) ? EXIT_SUCCESS
                                                                           : EXIT_FAILURE;
}
